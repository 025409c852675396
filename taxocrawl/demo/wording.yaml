# The words of the demo's pages. Places and clubs are invented.
# In a sentence, {town} is the page's place, {rival} another one, and [a|b] a choice.
name_starts: [Alder, Brack, Corm, Dunner, Elm, Farrow, Gorse, Hazel, Isker, Kestle, Larch, Murrow]
name_ends: [by Vale, combe, fell, garth, haven, mere, mouth, stead, thwaite, wick]

visiting:
- The club [meets|holds training] on [Monday|Tuesday|Wednesday|Thursday] [evenings|afternoons].
- Newcomers to the sport get [two|three|four] sessions with a coach before they pay anything.
- The club has [forty|sixty|ninety|two hundred] members and [a waiting list|room for more].
- The bus from {rival} stops [outside|around the corner|a short walk away].
- Our [juniors|veterans|first team] reached the [county|regional] championship [last season|two years running].
- Volunteers run the club, from the [accounts|fixture list] to the [tea urn|car park].

sections:
  Hockey:
    Field hockey:
      pages: 14
      titles: ["{town} Field Hockey Club", "Field hockey in {town}", "{town} field hockey match reports"]
      sentences:
      - We play field hockey on the [sand-dressed|water-based|floodlit] astroturf behind {town} [school|station].
      - A [late|low|fierce] drag flick from a penalty corner beat {rival} [two-one|three-two].
      - Beginners learn to dribble with the flat side of the stick, then to [push|slap|hit] a pass.
      - A goal counts only if an attacker touches the ball inside the shooting circle.
      - Bring shin pads and a gum shield; we lend field hockey sticks in [three|most] lengths.
      - Defenders pull on face masks before [each|every] penalty corner.
      - The umpire showed [a green card|two green cards] for stick tackles in the [first|last] quarter.
      - Our [second|mixed|ladies'] eleven travels to the {rival} astroturf in [September|October|March].
      - This month's drills cover the reverse stick, [aerial passes|the jab tackle] and the drag flick.
      - A foot in the shooting circle gave away the penalty [stroke|corner] that settled the game.
      - The pitch is watered at half time, so that a dribble runs true on the astroturf.
      - Summer field hockey is [six|seven] a side, with rolling substitutes and no penalty corners.
    Ice hockey:
      pages: 14
      titles: ["{town} Ice Hockey Club", "Ice hockey in {town}", "{town} ice hockey game notes"]
      sentences:
      - The {town} [Otters|Ravens|Lynx|Foxes] play ice hockey in the [northern|second] division.
      - Our goaltender stopped the puck [thirty|forty] times in a shutout against {rival}.
      - A slap shot from the blue line tied the game in the [second|third] period.
      - The power play scored [twice|three times] while {rival} had men in the penalty box.
      - Youth ice hockey starts with puck handling; body checking waits until [fourteen|fifteen].
      - Helmets, [gloves|shoulder pads] and hockey sticks can be hired for the season.
      - The centre won the face-off and the [left|right] wing put the puck under the crossbar.
      - We pulled the goaltender with [a minute|ninety seconds] left and forced overtime.
      - Two minutes for [hooking|tripping|slashing] handed the visitors another power play.
      - Face-off for home ice hockey games is at [six|seven], and the bench opens an hour before.
      - Defencemen practise the breakout, the slap shot and clearing the puck from the crease.
      - The playoff series with {rival} went to a shootout, where our goaltender held firm.
  Winter sports:
    Skiing:
      pages: 14
      titles: ["{town} Ski Club", "Skiing at {town}", "{town} ski school"]
      sentences:
      - The {town} ski area has [nine|twelve|twenty] pistes and [one chairlift|three chairlifts].
      - Slalom gates are set on the [upper|north] slope whenever the snow allows.
      - Ski lessons begin with the snowplough and move on to [parallel|carved] turns.
      - Fresh powder fell overnight, and the [red|black] piste is groomed for downhill skiing.
      - Have your ski bindings checked and your [edges sharpened|bases waxed] before winter.
      - Our racers took [silver|bronze] in the giant slalom at {rival}.
      - The chairlift climbs [four|six] hundred metres to the top of the main slope.
      - Cross-country skiing trails run for [eight|fifteen] kilometres through the [pines|valley].
      - Carry an avalanche beacon if you ski away from the marked piste.
      - A day pass covers the chairlift, the nursery slope and hire of skis, boots and poles.
      - The downhill course drops through moguls to a finish beside the mountain hut.
      - When the snow melts, slalom practice moves to the dry ski slope at {rival}.
    Figure skating:
      pages: 14
      titles: ["{town} Figure Skating Club", "Figure skating in {town}", "{town} figure skating academy"]
      sentences:
      - Figure skating classes in {town} start with edges, crossovers and a first [upright|two-foot] spin.
      - Our [youngest|senior] skater landed a clean [single|double] axel at the {rival} open.
      - The free skate is set to a [waltz|tango|film score], with new choreography this year.
      - Judges mark each skater on jumps, spins and the step sequence.
      - A [camel|sit|layback] spin needs a steady centre and a well-sharpened blade.
      - Pairs skaters rehearse lifts and throws in a harness before taking them onto the ice.
      - Costumes for the [spring|winter] figure skating gala are sewn by parents.
      - She led after the short programme and kept her nerve in the free skate.
      - The axel takes off forwards, unlike the [lutz|salchow] and the toe loop.
      - Ballet lessons help a skater with posture, spirals and choreography.
      - Figure skates have a toe pick, and the boots take [weeks|a month] to break in.
      - Adult skaters may take figure skating tests in [ice dance|free skate] twice a year.
    Curling:
      pages: 20
      titles: ["{town} Curling Club", "Winter curling in {town}", "Curling at {town}"]
      sentences:
      - Curling is the winter sport of {town}, played on [two|four|six] pebbled sheets.
      - Each curler slides two granite stones down the frozen sheet towards the house.
      - The skip calls the line while the sweepers work their brooms ahead of the curling stone.
      - Our [winter|midwinter] bonspiel draws [twelve|twenty] curling teams from as far as {rival}.
      - In a cold winter the curlers carry their stones out to the frozen [loch|mill pond].
      - Sweeping keeps a curling stone straight, and a curler warm on a cold winter night.
      - With the hammer in the [eighth|last] end, our skip drew a stone to the button.
      - Curling brooms and sliders are lent free; dress for winter and bring clean shoes.
      - Every Winter Olympics brings a rush of people who want to try curling.
      - Push off from the hack and let go of the stone before the hog line.
      - A [guard|takeout] by the lead left {rival} with no stones in the house at the winter final.
      - Each curling sheet is pebbled with a fine spray, frozen hard before a bonspiel.
      - Wheelchair curling runs all winter, with stones delivered by cue and no sweeping.
      - Snow is swept off the frozen pond by broom before the curlers mark out a sheet.
  Ball games:
    Football:
      pages: 14
      titles: ["{town} Football Club", "Football in {town}", "{town} football supporters"]
      sentences:
      - "{town} [Rovers|Athletic|Wanderers] have played football on the common for [fifty|eighty] years."
      - Our striker headed the [winner|equaliser] against {rival} in stoppage time.
      - A midfielder bent a free kick over the wall from [twenty|thirty] yards.
      - The linesman ruled out [one goal|two goals] for offside before half time.
      - Soccer camps for children teach passing, [heading|shooting] and control of the ball.
      - The manager wants a [left back|centre half] and a quick striker before the cup tie.
      - Five-a-side football has no offside, and the ball must stay below head height.
      - Three points at {rival} would lift us clear of relegation from the football league.
      - The referee booked our midfielder and gave a free kick on the edge of the box.
      - Walking football suits older players who still love a game of soccer.
      - Kick-off is at [two|three], and the terrace behind the goal is open to football fans of both sides.
      - A back four and [two|three] holding midfielders kept their striker quiet.
    Tennis:
      pages: 14
      titles: ["{town} Lawn Tennis Club", "Tennis in {town}", "{town} tennis ladder"]
      sentences:
      - "{town} has [three|five|eight] [grass|clay|hard] tennis courts, which can be booked by the hour."
      - The singles final against {rival} went to a tiebreak in the [third|fifth] set.
      - Tennis lessons cover the serve, the forehand and a [sliced|two-handed] backhand.
      - We restring a racket in [a day|two days] and fit a new grip at no charge.
      - Mixed doubles tennis is played on the [top|show] court until dusk.
      - A heavy topspin forehand kept her opponent behind the baseline.
      - He saved [two|three] break points with aces, then held serve from deuce.
      - Children start mini tennis with a short racket, a soft ball and a low net.
      - A backhand volley ended the longest rally of the tiebreak.
      - Please drag the clay court and brush the lines after your tennis match.
      - A double fault on second serve gave {rival} the opening set.
      - The ball machine feeds forehands, backhands and lobs to any corner of the court.
    Golf:
      pages: 14
      titles: ["{town} Golf Club", "Golf at {town}", "{town} golf links"]
      sentences:
      - The {town} golf course has [nine|eighteen] holes of [heathland|parkland|seaside] turf.
      - A [long|tricky] putt for birdie on the last green won the monthly medal.
      - From the [fourth|seventh|twelfth] tee the fairway bends [left|right] around a deep bunker.
      - Hand in three cards to get a golf handicap.
      - Our golf professional teaches the full swing, chipping and how to read a putt.
      - Please rake each bunker, replace divots on the fairway and repair your pitch marks.
      - Tee times for visiting golfers start at [eight|ten], and trolleys can be hired.
      - She went round in two under par, with [four|five] birdies and no lost ball.
      - The driving range has [ten|sixteen] covered bays and a practice bunker for wedge play.
      - A foursomes golf match with {rival} is played off handicap each [May|August].
      - Leave the driver in the bag on the [third|ninth] tee, where the fairway is narrow.
      - The par three looks an easy birdie until the wind takes your golf ball into the rough.
