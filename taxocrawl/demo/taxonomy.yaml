categories:
- id: sports
  name: Sports
  keywords: [sport, club, coach, league, championship, training]
- id: hockey
  name: Hockey
  parents: [sports]
  keywords: [hockey, stick]
- id: winter-sports
  name: Winter sports
  parents: [sports]
  keywords: [winter, ice, snow, frozen, cold, Winter Olympics]
- id: ball-games
  name: Ball games
  parents: [sports]
  keywords: [ball]
- id: field-hockey
  name: Field hockey
  parents: [hockey]
  keywords: [penalty corner, drag flick, astroturf, shooting circle, dribble]
- id: ice-hockey
  name: Ice hockey
  parents: [hockey, winter-sports]
  keywords: [puck, power play, goaltender, slap shot, face-off]
- id: skiing
  name: Skiing
  parents: [winter-sports]
  keywords: [ski, slalom, piste, slope, chairlift, downhill]
- id: figure-skating
  name: Figure skating
  parents: [winter-sports]
  keywords: [skater, axel, spin, choreography, free skate]
- id: football
  name: Football
  parents: [ball-games]
  keywords: [soccer, striker, midfielder, offside, free kick]
- id: tennis
  name: Tennis
  parents: [ball-games]
  keywords: [racket, serve, backhand, forehand, court, tiebreak]
- id: golf
  name: Golf
  parents: [ball-games]
  keywords: [fairway, putt, birdie, bunker, tee, handicap]
