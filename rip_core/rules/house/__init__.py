"""The house rules: their checks, their editions, and their wording in the reference."""
