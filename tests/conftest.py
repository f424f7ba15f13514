import gc

# By default Python looks for cycles after every 700 new objects, which took 6% of the tests' time.
gc.set_threshold(50_000)
