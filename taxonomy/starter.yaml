# General web categories. The keywords label pages before any training, so each is one that sets its category apart.
categories:

- id: arts-and-culture
  name: Arts and culture
  description: Creative work, the people who make it and the places that show it.
  keywords: [arts, artist, artwork, culture, exhibition, festival, creative, curator]
- id: visual-art
  name: Visual art
  parents: [arts-and-culture]
  description: Painting, drawing, sculpture, galleries and art museums.
  keywords: [painting, painter, sculpture, gallery, canvas, watercolour, portrait, printmaking, illustration, art museum]
- id: photography
  name: Photography
  parents: [arts-and-culture]
  description: Taking and editing photographs, and the equipment for it.
  keywords: [photography, photographer, lens, aperture, shutter speed, mirrorless, darkroom, tripod, Lightroom]
- id: architecture
  name: Architecture
  parents: [arts-and-culture]
  description: The design of buildings, their styles and their architects.
  keywords: [architecture, architect, facade, cathedral, Gothic, modernist, tower, vault, listed building, skyscraper]
- id: books-and-literature
  name: Books and literature
  parents: [arts-and-culture]
  description: Novels, poetry, authors, writing and publishing.
  keywords: [novel, novelist, poetry, poem, fiction, literary, book review, paperback, short story, publisher]
- id: theatre-and-dance
  name: Theatre and dance
  parents: [arts-and-culture]
  description: Plays, musicals, ballet and other work for the stage.
  keywords: [theatre, theater, playwright, ballet, choreographer, Broadway, dancer, musical, stage production, rehearsal]
- id: design
  name: Design
  parents: [arts-and-culture]
  description: Graphic, type, product and interface design.
  keywords: [graphic design, typography, typeface, logo, designer, user experience, Figma, palette, wireframe]

- id: entertainment
  name: Entertainment
  description: What people watch, hear and follow for pleasure.
  keywords: [entertainment, premiere, fans, starring, showbiz, comedy, tickets, audience]
- id: film
  name: Film
  parents: [entertainment, arts-and-culture]
  description: Films, their makers and the cinema.
  keywords: [film, movie, cinema, box office, screenplay, trailer, Oscar, actor, Hollywood, filmmaker]
- id: television
  name: Television
  parents: [entertainment]
  description: Television series, channels and streaming shows.
  keywords: [television, TV series, episode, sitcom, Netflix, season finale, showrunner, Emmy, reality show]
- id: music
  name: Music
  parents: [entertainment, arts-and-culture]
  description: Musicians, recordings, concerts and instruments.
  keywords: [music, album, song, musician, concert, singer, lyrics, melody, record label]
- id: classical-music
  name: Classical music
  parents: [music]
  description: Orchestral and chamber music, opera and their composers.
  keywords: [symphony, orchestra, composer, opera, sonata, concerto, choir, Beethoven, Mozart, string quartet]
- id: popular-music
  name: Popular music
  parents: [music]
  description: Rock, pop, hip hop, jazz and electronic music.
  keywords: [rock band, pop singer, hip hop, rapper, jazz, blues, Billboard, Grammy, DJ, punk]
- id: musical-instruments
  name: Musical instruments
  parents: [music]
  description: Playing, learning and choosing instruments.
  keywords: [guitar, piano, chords, drums, violin, sheet music, fretboard, synthesizer, ukulele]
- id: comics-and-animation
  name: Comics and animation
  parents: [entertainment]
  description: Comics, manga, cartoons and animated films.
  keywords: [comics, manga, anime, cartoon, animation, superhero, graphic novel, webcomic, Marvel]
- id: celebrities
  name: Celebrities
  parents: [entertainment]
  description: The lives of famous people, and gossip about them.
  keywords: [celebrity, gossip, red carpet, paparazzi, net worth, influencer, Kardashian, rumours]

- id: games
  name: Games
  description: Games played on screens, on tables and for money.
  keywords: [game, gaming, gameplay, multiplayer, dice, rulebook, gamer, high score]
- id: video-games
  name: Video games
  parents: [games, entertainment]
  description: Games for computers, consoles and phones.
  keywords: [video game, PlayStation, Xbox, Nintendo, walkthrough, esports, Minecraft, RPG, boss fight, DLC]
- id: board-and-card-games
  name: Board and card games
  parents: [games]
  description: Chess, board games, card games and tabletop role-playing.
  keywords: [board game, chess, card game, tabletop, checkmate, Dungeons and Dragons, grandmaster, Scrabble, miniatures]
- id: puzzles
  name: Puzzles
  parents: [games]
  description: Crosswords, number puzzles, riddles and quizzes.
  keywords: [puzzle, crossword, sudoku, riddle, trivia, quiz, jigsaw, Wordle, anagram]
- id: gambling
  name: Gambling
  parents: [games]
  description: Casinos, betting, poker and lotteries.
  keywords: [casino, betting, poker, slots, roulette, blackjack, jackpot, bookmaker, lottery, wager]

- id: sports
  name: Sports
  description: Competitive sport, its teams, athletes and events.
  keywords: [sport, athlete, championship, tournament, league, coach, Olympic, stadium, playoffs]
- id: soccer
  name: Soccer
  parents: [sports]
  description: Association football.
  keywords: [soccer, football club, Premier League, FIFA, UEFA, striker, midfielder, goalkeeper, penalty kick]
- id: american-football
  name: American football
  parents: [sports]
  description: Professional and college gridiron football.
  keywords: [NFL, quarterback, touchdown, Super Bowl, linebacker, wide receiver, college football, field goal]
- id: basketball
  name: Basketball
  parents: [sports]
  description: Basketball at every level.
  keywords: [basketball, NBA, WNBA, rebounds, dunk, point guard, free throw, three-pointer]
- id: baseball
  name: Baseball
  parents: [sports]
  description: Baseball and softball.
  keywords: [baseball, MLB, pitcher, inning, home run, softball, shortstop, World Series]
- id: cricket
  name: Cricket
  parents: [sports]
  description: Cricket in all its formats.
  keywords: [cricket, wicket, batsman, bowler, Test match, T20, Ashes, IPL]
- id: rugby
  name: Rugby
  parents: [sports]
  description: Rugby union and rugby league.
  keywords: [rugby, scrum, lineout, Six Nations, fly-half, All Blacks, rugby league, ruck]
- id: racket-sports
  name: Racket sports
  parents: [sports]
  description: Tennis, badminton, squash and table tennis.
  keywords: [tennis, Wimbledon, badminton, racket, Grand Slam, ATP, forehand, table tennis, pickleball]
- id: golf
  name: Golf
  parents: [sports]
  description: Golf, its courses, players and equipment.
  keywords: [golf, golfer, PGA, birdie, putter, fairway, tee time, bogey, Ryder Cup]
- id: winter-sports
  name: Winter sports
  parents: [sports]
  description: Sports on snow and ice.
  keywords: [skiing, snowboarding, ski resort, figure skating, slalom, curling, biathlon, bobsleigh, Winter Olympics]
- id: ice-hockey
  name: Ice hockey
  parents: [winter-sports]
  description: Ice hockey, its leagues and teams.
  keywords: [ice hockey, NHL, puck, Stanley Cup, goaltender, power play, rink, defenceman]
- id: water-sports
  name: Water sports
  parents: [sports]
  description: Swimming, sailing, rowing, surfing and diving.
  keywords: [swimming, sailing, surfing, rowing, kayak, scuba diving, regatta, canoe, yacht]
- id: combat-sports
  name: Combat sports
  parents: [sports]
  description: Boxing, wrestling and martial arts.
  keywords: [boxing, martial arts, karate, judo, wrestling, UFC, taekwondo, heavyweight, jiu-jitsu, dojo]
- id: running-and-athletics
  name: Running and athletics
  parents: [sports]
  description: Road running, track and field, and triathlon.
  keywords: [marathon, runner, track and field, triathlon, sprinter, 10K, hurdles, long jump, trail running]
- id: cycling
  name: Cycling
  parents: [sports, transport]
  description: Bicycles, for racing, touring and getting about.
  keywords: [cycling, bicycle, cyclist, mountain bike, Tour de France, peloton, derailleur, e-bike, BMX]
- id: motorsport
  name: Motorsport
  parents: [sports, transport]
  description: Racing cars and motorcycles.
  keywords: [motorsport, Formula One, Grand Prix, NASCAR, MotoGP, pit stop, pole position, karting, speedway]

- id: computing
  name: Computing
  description: Computers, software and the networks between them.
  keywords: [computer, software, computing, server, install, download, digital, configuration]
- id: programming
  name: Programming
  parents: [computing]
  description: Writing, testing and maintaining software.
  keywords: [programming, source code, developer, API, debugging, Git, SDK, unit test, refactoring]
- id: programming-languages
  name: Programming languages
  parents: [programming]
  description: Particular languages, their compilers and libraries.
  keywords: [programming language, Python, Java, compiler, syntax, Rust, Haskell, Perl, interpreter, standard library]
- id: web-development
  name: Web development
  parents: [programming, internet]
  description: Building websites and web applications.
  keywords: [HTML, CSS, JavaScript, web design, React, frontend, WordPress, PHP, Node.js, responsive layout]
- id: databases
  name: Databases
  parents: [computing]
  description: Storing, querying and moving data.
  keywords: [database, SQL, PostgreSQL, MySQL, query, schema, NoSQL, data warehouse, ETL]
- id: artificial-intelligence
  name: Artificial intelligence
  parents: [computing]
  description: Machine learning, language models and their uses.
  keywords: [artificial intelligence, machine learning, neural network, deep learning, LLM, chatbot, training data, computer vision, generative AI]
- id: computer-security
  name: Computer security
  parents: [computing]
  description: Attacks on computers and the defences against them.
  keywords: [cybersecurity, malware, vulnerability, encryption, phishing, ransomware, firewall, antivirus, CVE, data breach]
- id: operating-systems
  name: Operating systems
  parents: [computing]
  description: Operating systems and their administration.
  keywords: [operating system, Linux, Unix, kernel, Ubuntu, Microsoft Windows, macOS, file system, sudo, bootloader]
- id: computer-hardware
  name: Computer hardware
  parents: [computing]
  description: Processors, components, computers and peripherals.
  keywords: [CPU, GPU, motherboard, laptop, SSD, RAM, processor, graphics card, printer, Intel]
- id: internet
  name: Internet
  parents: [computing]
  description: The Internet's networks, protocols and services.
  keywords: [internet, broadband, DNS, router, TCP, domain name, web browser, Wi-Fi, protocol, search engine]
- id: cloud-and-hosting
  name: Cloud and hosting
  parents: [internet]
  description: Hosted servers, containers and the running of online services.
  keywords: [cloud computing, web hosting, AWS, Kubernetes, Docker, DevOps, Azure, serverless, data center, VPS]
- id: social-media
  name: Social media
  parents: [internet, news-and-media]
  description: Social networks and online communities as a subject.
  keywords: [social media, social network, influencer, hashtag, followers, viral, content creator, moderation]
- id: consumer-electronics
  name: Consumer electronics
  parents: [computing, shopping]
  description: Phones, audio, televisions and other gadgets.
  keywords: [smartphone, iPhone, Android, headphones, smartwatch, Bluetooth, gadget, OLED, battery life, earbuds]

- id: science
  name: Science
  description: The study of the natural world, and research in general.
  keywords: [science, scientist, research, experiment, laboratory, hypothesis, peer review, discovery]
- id: mathematics
  name: Mathematics
  parents: [science]
  description: Pure and applied mathematics and statistics.
  keywords: [mathematics, theorem, algebra, geometry, calculus, equation, probability, integer, polynomial, mathematician]
- id: physics
  name: Physics
  parents: [science]
  description: Matter, energy, forces and the laws behind them.
  keywords: [physics, quantum, particle, relativity, electromagnetic, physicist, momentum, thermodynamics, photon, velocity]
- id: chemistry
  name: Chemistry
  parents: [science]
  description: Elements, compounds and their reactions.
  keywords: [chemistry, molecule, compound, chemical reaction, acid, periodic table, catalyst, oxide, solvent, ion]
- id: astronomy-and-space
  name: Astronomy and space
  parents: [science]
  description: Stars, planets, the universe and spaceflight.
  keywords: [astronomy, planet, galaxy, telescope, NASA, orbit, spacecraft, solar system, asteroid, astronaut]
- id: biology
  name: Biology
  parents: [science]
  description: Living things and how they work and evolve.
  keywords: [biology, organism, evolution, species, cell, bacteria, biologist, natural selection, microbe]
- id: genetics
  name: Genetics
  parents: [biology]
  description: Genes, genomes and heredity.
  keywords: [gene, DNA, genome, chromosome, mutation, heredity, CRISPR, allele, sequencing]
- id: biochemistry
  name: Biochemistry
  parents: [biology, chemistry]
  description: The molecules and reactions of life.
  keywords: [biochemistry, enzyme, protein, amino acid, metabolism, lipid, peptide, ATP, glucose]
- id: earth-science
  name: Earth science
  parents: [science]
  description: Rocks, oceans, fossils and the forces that shape the planet.
  keywords: [geology, volcano, earthquake, mineral, tectonic, sediment, fossil, dinosaur, oceanography, erosion]
- id: engineering
  name: Engineering
  parents: [science]
  description: Designing machines, structures and circuits.
  keywords: [engineering, engineer, mechanical, circuit, robotics, voltage, turbine, CAD, hydraulic, Arduino]
- id: psychology
  name: Psychology
  parents: [science]
  description: The study of the mind and of behaviour.
  keywords: [psychology, cognitive, psychologist, behaviour, personality, perception, neuroscience, emotion, Freud]

- id: nature-and-environment
  name: Nature and environment
  description: The living world and people's effect on it.
  keywords: [nature, environment, ecosystem, conservation, biodiversity, habitat, wilderness, ecology]
- id: wildlife
  name: Wildlife
  parents: [nature-and-environment]
  description: Wild mammals, reptiles, fish and insects.
  keywords: [wildlife, mammal, predator, prey, reptile, insect, endangered species, whale, zoo, amphibian]
- id: birds
  name: Birds
  parents: [wildlife]
  description: Birds and birdwatching.
  keywords: [bird, birdwatching, plumage, nest, beak, ornithology, songbird, owl, wingspan]
- id: plants-and-fungi
  name: Plants and fungi
  parents: [nature-and-environment, biology]
  description: Wild plants, trees and fungi.
  keywords: [botany, flowering plant, leaves, fungi, pollen, tree species, wildflower, flora, moss]
- id: climate-and-pollution
  name: Climate and pollution
  parents: [nature-and-environment]
  description: Climate change, pollution and what is done about them.
  keywords: [climate change, global warming, emissions, greenhouse gas, pollution, recycling, carbon, net zero, sustainability]
- id: weather
  name: Weather
  parents: [nature-and-environment, earth-science]
  description: Forecasts, storms and the atmosphere.
  keywords: [weather, forecast, hurricane, rainfall, storm, tornado, meteorology, humidity, cyclone]

- id: health
  name: Health
  description: Staying well, illness and its care.
  keywords: [health, healthcare, medical, doctor, patient, wellness, clinic, treatment]
- id: diseases-and-conditions
  name: Diseases and conditions
  parents: [health]
  description: Illnesses, their symptoms and their treatment.
  keywords: [disease, symptoms, diagnosis, cancer, diabetes, infection, syndrome, chronic, virus, asthma]
- id: medicines
  name: Medicines
  parents: [health]
  description: Drugs, vaccines and pharmacies.
  keywords: [medication, dosage, side effects, prescription, pharmacy, vaccine, antibiotic, clinical trial, FDA]
- id: hospitals-and-care
  name: Hospitals and care
  parents: [health]
  description: Hospitals, clinics, nursing and care services.
  keywords: [hospital, nurse, surgery, physician, outpatient, emergency department, care home, surgeon, primary care]
- id: mental-health
  name: Mental health
  parents: [health, psychology]
  description: Mental illness, therapy and emotional well-being.
  keywords: [mental health, anxiety, depression, therapist, counselling, psychiatry, addiction, mindfulness, ADHD, PTSD]
- id: nutrition
  name: Nutrition
  parents: [health, food-and-drink]
  description: Diets, nutrients and healthy eating.
  keywords: [nutrition, diet, calories, vitamin, weight loss, supplement, dietitian, fibre, keto]
- id: fitness
  name: Fitness
  parents: [health, sports]
  description: Exercise, strength training and yoga.
  keywords: [fitness, workout, gym, yoga, strength training, cardio, squat, pilates, dumbbell, muscle]
- id: dental-care
  name: Dental care
  parents: [health]
  description: Teeth and dentistry.
  keywords: [dentist, dental, teeth, orthodontist, gum disease, braces, root canal, whitening]

- id: business
  name: Business
  description: Companies, trades and the running of them.
  keywords: [business, company, industry, enterprise, revenue, CEO, corporate, B2B]
- id: marketing
  name: Marketing
  parents: [business]
  description: Advertising, branding and selling.
  keywords: [marketing, advertising, SEO, branding, campaign, conversion rate, lead generation, CRM, public relations]
- id: management-and-startups
  name: Management and startups
  parents: [business]
  description: Founding, funding and leading organizations.
  keywords: [startup, entrepreneur, founder, venture capital, leadership, project management, business plan, consulting, small business]
- id: jobs-and-careers
  name: Jobs and careers
  parents: [business]
  description: Finding work, hiring and working life.
  keywords: [job vacancy, resume, salary, hiring, recruiter, career, job interview, human resources, cover letter]
- id: manufacturing
  name: Manufacturing
  parents: [business]
  description: Factories, machinery and industrial supply.
  keywords: [manufacturing, factory, machining, industrial, CNC, welding, steel, moulding, assembly line]
- id: construction
  name: Construction
  parents: [business]
  description: Building work, contractors and materials.
  keywords: [construction, contractor, concrete, builder, scaffolding, excavation, building materials, masonry]
- id: agriculture
  name: Agriculture
  parents: [business]
  description: Farming, livestock and forestry.
  keywords: [agriculture, farm, crop, livestock, harvest, cattle, irrigation, tractor, fertilizer, forestry]
- id: energy
  name: Energy
  parents: [business]
  description: Producing and supplying fuel and electricity.
  keywords: [energy, solar panel, wind farm, electricity, oil and gas, renewable, power plant, nuclear power, petroleum]
- id: logistics
  name: Logistics
  parents: [business, transport]
  description: Freight, warehouses and supply chains.
  keywords: [logistics, freight, supply chain, warehouse, cargo, trucking, courier, container ship]

- id: finance
  name: Finance
  description: Money, markets and financial services.
  keywords: [finance, financial, money, interest rate, assets, funds, capital, payment]
- id: banking-and-credit
  name: Banking and credit
  parents: [finance]
  description: Bank accounts, cards, loans and household money.
  keywords: [bank, credit card, loan, savings account, credit score, debt, APR, overdraft, budgeting]
- id: investing
  name: Investing
  parents: [finance]
  description: Shares, funds, pensions and trading.
  keywords: [investing, stock market, shares, dividend, ETF, bonds, investor, Nasdaq, retirement savings, brokerage]
- id: cryptocurrency
  name: Cryptocurrency
  parents: [finance, computing]
  description: Digital currencies and blockchains.
  keywords: [cryptocurrency, Bitcoin, Ethereum, blockchain, crypto wallet, NFT, DeFi, stablecoin]
- id: insurance
  name: Insurance
  parents: [finance]
  description: Insurance policies and claims.
  keywords: [insurance, insurer, policyholder, deductible, premiums, underwriting, liability cover, life insurance]
- id: tax-and-accounting
  name: Tax and accounting
  parents: [finance, business]
  description: Taxes, bookkeeping and audits.
  keywords: [tax, accounting, accountant, bookkeeping, IRS, VAT, payroll, audit, invoice, deduction]
- id: economics
  name: Economics
  parents: [finance, society]
  description: Economies, trade and economic thought.
  keywords: [economics, economy, inflation, GDP, economist, recession, monetary policy, unemployment, tariff]
- id: real-estate
  name: Real estate
  parents: [finance, home-and-garden]
  description: Buying, selling and renting property.
  keywords: [real estate, mortgage, realtor, homes for sale, landlord, tenant, apartment, estate agent, housing market]

- id: society
  name: Society
  description: How people live together, govern themselves and what they believe.
  keywords: [society, social, community, citizens, civil, rights, population, public life]
- id: politics
  name: Politics
  parents: [society]
  description: Elections, parties and political debate.
  keywords: [politics, election, parliament, senator, Democrat, Republican, prime minister, voters, Congress, political party]
- id: government-services
  name: Government services
  parents: [society]
  description: Public bodies and the services they offer.
  keywords: [government agency, city council, ministry, municipal, permit, public services, county, passport application, federal]
- id: law
  name: Law
  parents: [society]
  description: Laws, courts and legal services.
  keywords: [law, lawyer, attorney, court, lawsuit, legislation, solicitor, judge, plaintiff, litigation]
- id: crime-and-policing
  name: Crime and policing
  parents: [society]
  description: Crimes, their investigation and their punishment.
  keywords: [police, crime, arrested, murder, suspect, prison, robbery, detective, sentenced]
- id: military
  name: Military
  parents: [society]
  description: Armed forces, weapons and defence.
  keywords: [military, army, navy, air force, troops, missile, defence, veterans, regiment]
- id: religion
  name: Religion
  parents: [society]
  description: Faiths, worship and scripture.
  keywords: [religion, church, God, Bible, prayer, Islam, Christian, Buddhism, Jewish, Hindu, worship]
- id: philosophy
  name: Philosophy
  parents: [society]
  description: Philosophers and the questions they ask.
  keywords: [philosophy, philosopher, ethics, metaphysics, epistemology, Plato, Kant, Aristotle, morality]
- id: charities-and-activism
  name: Charities and activism
  parents: [society]
  description: Non-profit work, volunteering and campaigns.
  keywords: [charity, nonprofit, volunteer, fundraising, donation, human rights, humanitarian, activist, NGO]

- id: history
  name: History
  description: The past and the study of it.
  keywords: [history, historian, century, historical, empire, dynasty, reign, heritage]
- id: ancient-history
  name: Ancient history
  parents: [history]
  description: Early civilizations and archaeology.
  keywords: [ancient, archaeology, Roman Empire, pharaoh, BC, Bronze Age, Mesopotamia, ancient Greece, excavation]
- id: medieval-history
  name: Medieval history
  parents: [history]
  description: The Middle Ages and the Renaissance.
  keywords: [medieval, Middle Ages, crusade, knight, Viking, feudal, Byzantine, Norman, Tudor, throne]
- id: modern-history
  name: Modern history
  parents: [history]
  description: The world since the eighteenth century.
  keywords: [Industrial Revolution, colonial, Victorian, Cold War, French Revolution, slavery, Soviet Union, Great Depression, nineteenth century]
- id: military-history
  name: Military history
  parents: [history, military]
  description: Past wars, battles and commanders.
  keywords: [battle, World War, siege, invasion, infantry, Civil War, Napoleon, casualties, Allied]
- id: genealogy
  name: Genealogy
  parents: [history, family-and-relationships]
  description: Tracing families and their records.
  keywords: [genealogy, family tree, ancestry, surname, census records, descendants, parish register, obituary]

- id: education
  name: Education
  description: Teaching, learning and the places for them.
  keywords: [education, student, teacher, learning, curriculum, teaching, classroom, exam]
- id: schools
  name: Schools
  parents: [education]
  description: Primary and secondary schools.
  keywords: [primary school, high school, pupils, kindergarten, homework, lesson plan, school district, headteacher, worksheet]
- id: universities
  name: Universities
  parents: [education]
  description: Higher education, its departments and degrees.
  keywords: [university, undergraduate, faculty, campus, professor, PhD, admissions, semester, scholarship, syllabus]
- id: courses-and-training
  name: Courses and training
  parents: [education]
  description: Online courses and vocational qualifications.
  keywords: [online course, certification, e-learning, bootcamp, enroll, apprenticeship, MOOC, instructor, tutoring]
- id: languages
  name: Languages
  parents: [education]
  description: Learning languages, translation and linguistics.
  keywords: [grammar, vocabulary, pronunciation, linguistics, translation, verb, dialect, dictionary, ESL]
- id: libraries-and-archives
  name: Libraries and archives
  parents: [education]
  description: Libraries, archives and their collections.
  keywords: [librarian, public library, manuscripts, special collections, interlibrary loan, bibliography, archivist, library card]

- id: news-and-media
  name: News and media
  description: Journalism and the outlets that publish it.
  keywords: [breaking news, headlines, journalism, reporter, correspondent, editorial, newsroom, press]
- id: newspapers-and-magazines
  name: Newspapers and magazines
  parents: [news-and-media]
  description: Printed and online periodicals.
  keywords: [newspaper, magazine, columnist, tabloid, front page, op-ed, circulation, gazette]
- id: radio-and-podcasts
  name: Radio and podcasts
  parents: [news-and-media, entertainment]
  description: Radio stations and spoken audio.
  keywords: [radio station, podcast, FM, listen live, broadcaster, presenter, listeners, talk radio]

- id: travel
  name: Travel
  description: Going away, for pleasure or for work.
  keywords: [travel, trip, vacation, tourist, itinerary, holiday, traveller, luggage]
- id: destinations
  name: Destinations
  parents: [travel]
  description: Guides to countries, cities and sights.
  keywords: [travel guide, sightseeing, attractions, things to do, beaches, old town, landmarks, day trip, tourism]
- id: hotels-and-lodging
  name: Hotels and lodging
  parents: [travel]
  description: Places to stay.
  keywords: [hotel, resort, hostel, bed and breakfast, check-in, guest rooms, vacation rental, Airbnb, suites]
- id: cruises-and-tours
  name: Cruises and tours
  parents: [travel]
  description: Cruises and organized tours.
  keywords: [cruise, cruise ship, guided tour, tour operator, shore excursion, safari, package holiday, all-inclusive]

- id: transport
  name: Transport
  description: Vehicles and the ways people and goods move.
  keywords: [transport, vehicle, passenger, traffic, transit, commute, highway, fleet]
- id: cars
  name: Cars
  parents: [transport]
  description: Buying, driving and repairing cars.
  keywords: [car, sedan, SUV, dealership, horsepower, electric vehicle, tyres, Toyota, mileage, auto repair]
- id: motorcycles
  name: Motorcycles
  parents: [transport]
  description: Motorcycles and scooters.
  keywords: [motorcycle, motorbike, scooter, Harley-Davidson, Ducati, biker, Kawasaki, moped]
- id: aviation
  name: Aviation
  parents: [transport, travel]
  description: Aircraft, airlines and airports.
  keywords: [airline, aircraft, airport, flight, aviation, pilot, Boeing, Airbus, runway]
- id: rail-and-public-transport
  name: Rail and public transport
  parents: [transport]
  description: Trains, trams and buses.
  keywords: [railway, train station, locomotive, tram, bus route, subway, railroad, timetable, fare]

- id: food-and-drink
  name: Food and drink
  description: Eating, drinking and making food.
  keywords: [food, cuisine, meal, flavour, delicious, dish, tasting, grocery]
- id: cooking
  name: Cooking
  parents: [food-and-drink]
  description: Recipes and kitchen technique.
  keywords: [recipe, ingredients, tablespoon, simmer, garlic, sauce, skillet, olive oil, chopped, servings]
- id: baking
  name: Baking
  parents: [cooking]
  description: Bread, cakes, biscuits and pastry.
  keywords: [baking, flour, dough, cake, sourdough, pastry, frosting, yeast, biscuit, baking powder]
- id: restaurants
  name: Restaurants
  parents: [food-and-drink]
  description: Places to eat out.
  keywords: [restaurant, dining, chef, bistro, takeaway, brunch, Michelin, catering, pizzeria]
- id: wine-beer-and-spirits
  name: Wine, beer and spirits
  parents: [food-and-drink]
  description: Alcoholic drinks and their makers.
  keywords: [wine, beer, brewery, whisky, cocktail, vineyard, winery, distillery, ale, gin]
- id: coffee-and-tea
  name: Coffee and tea
  parents: [food-and-drink]
  description: Growing, roasting and brewing coffee and tea.
  keywords: [coffee, tea, espresso, barista, roaster, latte, matcha, caffeine, oolong]

- id: home-and-garden
  name: Home and garden
  description: Houses, gardens and looking after them.
  keywords: [household, homeowner, backyard, housekeeping, cleaning, appliance, laundry, patio]
- id: home-improvement
  name: Home improvement
  parents: [home-and-garden]
  description: Repairs, renovation and the building trades at home.
  keywords: [renovation, DIY, plumbing, roofing, remodel, flooring, drywall, HVAC, insulation, power tools]
- id: furniture-and-decor
  name: Furniture and decor
  parents: [home-and-garden]
  description: Furnishing and decorating rooms.
  keywords: [furniture, interior design, sofa, decor, rug, mattress, living room, curtains, bedding]
- id: gardening
  name: Gardening
  parents: [home-and-garden]
  description: Growing flowers, fruit and vegetables.
  keywords: [gardening, compost, seedlings, pruning, perennial, lawn, mulch, houseplant, soil, shrub]

- id: family-and-relationships
  name: Family and relationships
  description: Partners, children, pets and life at home.
  keywords: [family, relationship, parents, couple, friendship, grandparents, siblings, divorce]
- id: parenting
  name: Parenting
  parents: [family-and-relationships]
  description: Pregnancy, babies and raising children.
  keywords: [parenting, baby, pregnancy, toddler, breastfeeding, newborn, childcare, stroller, diaper]
- id: dating-and-weddings
  name: Dating and weddings
  parents: [family-and-relationships]
  description: Meeting a partner and getting married.
  keywords: [wedding, dating, bride, groom, engagement ring, honeymoon, bridesmaid, matchmaking]
- id: pets
  name: Pets
  parents: [family-and-relationships]
  description: Keeping and caring for animals.
  keywords: [pet, dog, cat, puppy, kitten, veterinarian, breed, aquarium, kennel, leash]

- id: hobbies-and-outdoors
  name: Hobbies and outdoors
  description: Pastimes, at home and in the open air.
  keywords: [hobby, hobbyist, pastime, enthusiasts, leisure, outdoors, recreation, amateur]
- id: crafts
  name: Crafts
  parents: [hobbies-and-outdoors]
  description: Making things by hand.
  keywords: [knitting, sewing, crochet, yarn, quilting, woodworking, pottery, embroidery, handmade]
- id: collecting
  name: Collecting
  parents: [hobbies-and-outdoors]
  description: Antiques, coins, stamps and other collectables.
  keywords: [antiques, collectibles, coins, stamps, memorabilia, collector, numismatic, trading cards, auction]
- id: hiking-and-camping
  name: Hiking and camping
  parents: [hobbies-and-outdoors, travel]
  description: Walking, climbing and sleeping outdoors.
  keywords: [hiking, camping, trail, backpacking, tent, campsite, climbing, national park, mountaineering]
- id: fishing-and-hunting
  name: Fishing and hunting
  parents: [hobbies-and-outdoors]
  description: Angling and hunting.
  keywords: [fishing, angler, hunting, bait, trout, fly fishing, lure, deer, rod and reel]

- id: shopping
  name: Shopping
  description: Shops, products and offers.
  keywords: [shop, add to cart, free shipping, in stock, retailer, checkout, best sellers, gift card]
- id: fashion
  name: Fashion
  parents: [shopping]
  description: Clothes, shoes and jewellery.
  keywords: [fashion, clothing, dress, shoes, jeans, jewellery, handbag, outfit, sneakers, jacket]
- id: beauty
  name: Beauty
  parents: [shopping]
  description: Cosmetics and the care of skin and hair.
  keywords: [skincare, makeup, cosmetics, lipstick, moisturizer, shampoo, perfume, salon, serum]
- id: toys-and-gifts
  name: Toys and gifts
  parents: [shopping]
  description: Toys, presents and greetings.
  keywords: [toys, LEGO, doll, gift ideas, plush, action figure, greeting card, bouquet]
- id: deals-and-classifieds
  name: Deals and classifieds
  parents: [shopping]
  description: Coupons, price comparison and second-hand sales.
  keywords: [coupon, promo code, discount, voucher, cashback, Black Friday, classified ads, second-hand, price comparison]
