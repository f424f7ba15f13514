"""What format 3 puts before the dictionary of `words.py`. Any change to it breaks its links.

Deflate counts back from the dictionary's end, so the links of earlier formats read as they did.
"""

MORE_WORDS = b"""\
"acrobatics""persuasion""stealth""reading""climbing""riding""tracking""etiquette""lore"
"silver""rations""healing draught""antidote""rope"
"Entangle""Mend""Purge""Fireball""Wither""Snuff""Sleep""Ward""Light""Dread"
"Held""Prone""Dazed""Afraid""Blinded""Helpless""Burning"
"Bite""Claw""Fangs""Sting""Slam""Talon""Beak""Tail""Tentacle""Scales""Chitin"" hide"" breath"
"four-legged""many-legged""winged""serpent""bird""formless""tiny""large""huge"
"dragon""spider""snake""giant""goblin""soldier""skeleton""wolf"" venom"
"left foreleg"
"right foreleg"
"left hind leg"
"right hind leg"
"left wing"
"right wing"
"tail"
"condition""dodge""agility""strength""constitution"
{name,blow,condition,targets,skill,avoid,recharge,needs
{size,half_damage,tough,weak_spot,bloodless,no_vitals,mindless,regenerates,fast,flying,\
sees_in_the_dark,immune,vulnerable
{kind,name,strength,test
{kind,damage,type,step
{name,blows,parries,per_turn,needs,rider
{name,strength,constitution,skills,weapons,armour,vitality,emblem,body_plan,traits,powers
{id,place,severity,source,effect,down,bleed,bleeding,drip,healing,infection,taken
{at
{name,model,acting,waiting,round,begun,now,last_id,set_up,mobs,rules,creatures
{name,model,acting,waiting,last_id,mobs,rules,creatures
{name,acting,waiting,last_id,counters,mobs,rules,creatures
{name,left
"herbs"
{name,side,strength,constitution,skills,weapons,armour,shield
{name,side,skills,weapons,specialist,unburdened,spells
{name,extra,skills,weapons,vitality,resistances,spells
{name,blows,skill,ranged,parries
"Skeleton 1"
"Goblin archer"
"Goblin 1"
[3
[1
[2
[1
[4
{id,sheet,body,counters
"mana"
"""
