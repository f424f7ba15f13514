"""Deflate's starting dictionary for links. Any change to it breaks every link of format 1."""

WORDS = """\
{edition,opposed_target,unfamiliar_dice,position_dice,wounded_dice,wounded_from,long_range_dice,l\
ong_range_penetration,fast_target_dice,weak_dice,repeat_defence_dice,shields_parry,through_percen\
t,dodge_keeps_on,failed_dodge_costs,six_stops_six,cycle_seconds,snap_dice,failed_parry_foils,plac\
es,aim_shift,weak_attack_below,piercing,burning,firearm,cutting,blunt,short_spikes,bleed_dice,bur\
n_cover,wound_effects,effects,down_target,retest_minutes,dying_minutes,second_wound_tests,extras_\
drop_at,blood_loss,bleed_minutes,harmless_blood,bind_minutes,bind_target,weakness,poison_dice,poi\
son_hours,disease_hours,famine_hours,shed_days,shed_days_alone,diagnose_target,healing,burn_facto\
r,infection_days,infection_on,infection_rating,infection_target,survive_target,sunrise_hour,extra\
s_have_souls,steps,high_step_dice,high_step_span,vitality,health,will,conditions,rest_heals,care_\
heals,dying_injury,stabilise_minutes,stabilise_target,types,points_per_roll,points_per_reduction,\
half_of,abdomen,recover_margin,recover_minutes,medicine,handicap_points,weapons,armour,hazards
{face,first,second,third,progressive
{low,high,severity,least_bleed,most_bleed
{regions,takes_off
{severity,arm,leg,torso,vital
{low,high,name,dice_lost,effect
{severity,days,skill,herbs
{percent,name,dice_lost,effect
{type,group,strikes,armour
{skill,heals,light,serious,grave,critical
"under stress"
"always"
"feeble"
"fatal"
"body alone"
"as the torso"
"half of non-metal"
"First Aid"
"Emergency Medicine"
"Modern Medicine"
"Traditional Medicine"
{name,round,time,over,model,rows,log
{name,side,acting,next,state,tags,figure,penalties
{text,tone,rolls
{label,value
{place,tone
"Day 1, 12:00"
"Wounded: −1 die to attack"
"Skills halved"
"Badly hurt, limping, bleeding"
"Loses next action"
"Unwell"
"Half speed"
"Bleeding \n\
"Blood loss \n\
"Attack"
"Parry"
"Dodge"
"Wound"
"Damage"
"Constitution"
"defended"
"warning"
"unconscious"
’s turn ends."
 misses  parries  dodges  hits  loses the next action."
: Damaged : Crippled : Disabled : Stunned, on the  is down."
{patient,task,item,healer,dice,flips,method,bonus,cr
{healer,skill,supplies,method,bonus
{kind,name,turns,done,jobs,timer
{id,kind,name,rating,effect,growth,shedding,diagnosed,wound,next_try
{is,injuries,rest,care,doom
{ability,points,dying
{is,parts,shock,unconscious,critical,recoverable,care,day,doom
{place,loss,armour_spent,handicap,destroyed,drain
{name,blows,skill,ranged,load_turns,least_strength,parries,small,two_hands,ignores_shields,spell,\
poison,poison_strength
{kind,damage,penetration,type,step,dice,short_spike
{name,covers,stop,padding,reduction,metal,weak_only
{name,points
{cause,at,soul,sunrise
"bind"
"diagnose"
"treat"
"stabilise"
"recover"
"loading"
"casting"
"working"
"aiding"
"famine"
"here"
"gone"
"injuries"
"blood loss"
"a wound to the \n\
"a burn to the \n\
"Lasting harm from a destroyed "
"the GM’s ruling"
"basic"
"standard"
"progressive"
"Injuries"
"Capacities"
"others"
"Harm"
"vitality"
"health"
"will"
"physical"
"energy"
"systemic"
"paranormal"
"hack"
"slice"
"bash"
"pierce"
"heat"
"cold"
"acid"
"electricity"
"radiation"
"disease"
"poison"
"overcome"
"drain"
"cut"
"pierce"
"blunt"
"firearm"
"fire"
"cold"
"lightning"
"A fall"
"Fire"
"Gas"
"Frost"
"Lightning"
"A blade"
"A spike"
"A stray shot"
"nothing more"
"loses next action"
"slowed"
"test or down"
"useless"
"down"
"lost and down"
"dying"
"dead"
"stunned"
"damaged"
"crippled"
"disabled"
"blasted"
"head"
"neck"
"torso"
"vitals"
"left arm"
"right arm"
"left leg"
"right leg"
"Unarmed"
"Dagger"
"Sword"
"Axe"
"Mace"
"Warhammer"
"Flail"
"Spear"
"Spear, two hands"
"Staff"
"Great sword"
"Great axe"
"Thrown dagger"
"Throwing axe"
"Thrown spear"
"Short bow"
"Long bow"
"Light crossbow"
"Heavy crossbow"
"Pistol"
"Rifle"
"Fire bolt"
"Frost bolt"
"Lightning bolt"
"Fur"
"Leather"
"Chain"
"Plate"
"Helmet"
"Vest"
"awareness"
"healing"
"magic"
"ranged"
"melee"
259200
518400
86400
604800
1209600
3628800
10368000
20736000
{id,place,severity,source,burn,effect,down,bleed,bleeding,drip,dying,herbs,healing,infection
{id,place,severity,source,effect,bleed,bleeding,drip,healing,infection
{id,place,severity,source,healing,infection
{start,span
{is,wounds,afflictions,blood,new_blood,faint,lost,scars,care,doom,last_id
{is,wounds,blood,last_id
{id,sheet,body,weapon,blow,unloaded,work,spell,loses_action,holding,defences,ruled,fled,hidden,de\
ath,lasting
{name,side,extra,strength,constitution,attributes,skills,weapons,armour,shield,specialist,unburde\
ned,soul,vitality,health,will,resistances,notes
{name,extra,skills,weapons,armour
{name,side,skills,weapons,armour
false
true
"party"
{name,level
{is
"Wounds"
{name,model,acting,waiting,round,begun,over,now,herbs,last_id,retired,rules,creatures
{name,acting,waiting,last_id,rules,creatures
{edition
1
{id,sheet,body
""".encode()
