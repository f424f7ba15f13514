"""The lines of arithmetic that say why an event happened. `phrases.filled` fills them in."""

# The GM’s word
GMS_WORD = "On the GM’s word"
GMS_DICE = "The GM: {dice:dice}"
TEST_CALLED = "{label}: the GM calls it a {answer}"
ATTACK_CALLED = "The GM calls it a {answer}"
DEFENCE_WORKS = "The GM says that the {defence} works"
DEFENCE_FAILS = "The GM says that the {defence} fails"
AID_GRANTED = "{label}: on the GM’s word"
AMOUNT_GIVEN = "The GM gives {answer}"

# Pools and rolls
STEP = "{who}’s {skill} is step {step:signed}"
SKILLS_HALVED = "Shock halves {who}’s skills"
MODIFIER = "{label}: {dice:dice}"
OPPOSED = "Step {acting:signed} against {opposing:signed} is step {step:signed}"
ROLL = "{label}: {step:pool} kept {kept}, needing {need}+"
POOL_KEPT = "The pool stays as it was when the aid was ordered"

# Attacks and damage
UNSTOPPABLE = "Nothing stops a shot of 6"
DODGE_COST = "Only a dodge that works, with a kept {need}+, keeps the action"
AIM = "A {height} attack shifts the place"
PLACE = "It lands on the {place}"
DAMAGE_DICE = "{source}: {dice} rolled {total}"
DAMAGE_STEP = "{source}: step {step} is {dice}, which rolled {total}"
THROUGH = "{percent}% gets through: {total}"
STUNNED = "A stunning blow costs the next action"

# Bodies and traits
NO_SUCH_PLACE = "A {body} body has no {named}, so it lands on the {place}"
IMMUNE = "{who} takes no harm from {harm}"
VULNERABLE = "Vulnerable to {harm}: {figure} becomes {left}"
WEAK_SPOT = "That is {who}’s weak spot, so nothing is halved or taken off"
HALVED = "Half damage: {figure} becomes {left}"
TOUGH = "Tough {tough}: {figure} becomes {left}"
ONE_OF_SEVERAL = "Attack {count} of {of}"
POWER = "{name} is a power"
RIDER = "{source} carries {name}"
RECHARGING = "{name} is still recharging. Rounds left: {rounds}."
LOST_WITH_PLACE = "{who} has lost the limb that {name} needs."
REGENERATES = "Regeneration rolled {rolled}"
REGENERATES_AT_REST = "Out of a fight, regeneration works each minute with no roll"

# Turns
MOVE = "A move is 10–20 m"
DRAW = "Drawing a weapon takes the turn, with a move"
INSTANT_SPELL = "A spell marked instant is cast at once"
HOLD = "The turn can be taken between any two others"
STEP_IN = "The held turn is taken here, and the place is kept"
HOLD_LAPSES = "The old place has come round"
POSTPONE = "Whoever postpones moves later"
CLOCK = "From {start:moment} to {end:moment}"

# Zones
RUN = "A run goes {zones:zones}"
MOVE_WITH_ACTION = "A move with a strike or a draw goes {zones:zones}"
STOPPED_BY = "{who} stands in the way"
LURKS = "{who} is hidden, and so stops nobody"
ROUGH = "Entering a rough zone counts as {zones}"
NARROW = "At {zone}, {abreast} of a side can strike in a round"
PAST_RANGE = "The target is {distance:zones} away, and the range is {range}"
OUT_OF_REACH = "The target is {away}, but the GM allows it"
CANNOT_FLEE = "Whoever breaks and cannot flee surrenders"

# Magic
SPELL = "It is the effect of {name}"
RITUAL = "The ritual took {seconds:span}"
MANA_SPENT = "It costs {cost} mana, which leaves {left}"
MANA_BACK = "Sunrise gives back {percent}% of the missing {missing}, rounded up"
MENDS = "{dice} gives {rolled}"

# Continuous actions
WORK_STARTS = "It fills the time until {who}’s next turn"
WORK_ENDS = "It ends just before the turn, which is then free"
FOILED_BY_DEFENCE = "The {defence} foils a continuous action"
FOILED_BY_DODGE = "The dodge foils a continuous action"
FOILED_BY_WOUND = "A wound foils a continuous action"
FOILED_BY_ATTACK = "Attacking foils a continuous action"
FOILED_BY_GM = "The GM foils a continuous action"
FOILED_BY_CASTING = "Casting gives up a continuous action"
FOILED_BY_COUNTERSPELL = "The counterspell foils a continuous action"
FOILED_BY_TURN = "Taking the turn foils a continuous action"
FOILED_BY_AID = "Giving aid foils a continuous action"

# Falling and death
CARE_ENDS = "Care ends when the healer falls or leaves"
NO_LAST_CHANCE = "An extra gets no last chance"
LAST_CHANCE = "An important creature gets a chance"
SOUL = "The soul rolled {rolled}, and leaves on a {leaves_on}"

# Conditions, counters and other moves
FOILED_BY_CONDITION = "Whoever cannot act cannot go on with a continuous action"
BARS_DEFENCE = "{label} takes away a defence"
BURNS = "{name}: fire as each turn starts"
LAST_TURN = "Its last turn is over"
TIME_IS_UP = "Its time is up"
TAKES_THE_TURN = "It takes the turn"
NONE_LEFT = "{name}: none left"
SUBDUE = "The blow is struck to subdue"
VOLLEY = "One attack of a volley"
