"""Made-up pages on a few subjects."""

import random

SUBJECTS = {
    "hockey": "hockey puck goalie rink slapshot penalty faceoff stick powerplay icing blueline zamboni",
    "golf": "golf putter fairway birdie bunker caddie tee bogey green wedge handicap clubhouse",
    "chess": "chess bishop gambit checkmate pawn rook endgame castling grandmaster opening knight stalemate",
    "baking": "baking flour yeast oven dough butter sourdough loaf knead crust pastry sugar",
}
_FILLER = (  # noqa: SIM905
    "the our members meet every week and new people are always welcome to join with friends during spring autumn "
    "morning evening town local news about this year plans report visit after before many good long small first"
).split()


def prose(subject, seed, words=60):
    chance = random.Random(f"{subject}{seed}")
    terms = SUBJECTS[subject].split()
    return " ".join(chance.choice(terms if chance.random() < 0.4 else _FILLER) for _ in range(words)) + "."


def article(subject, seed, links=(), head="", words=60):
    """`links` are URLs, or (URL, anchor)."""
    pairs = [(link, "more") if isinstance(link, str) else link for link in links]
    anchors = " ".join(f'<a href="{url}">{anchor}</a>' for url, anchor in pairs)
    return f"<html><head><title>Notes {seed}</title>{head}</head><body><p>{prose(subject, seed, words)} {anchors}</p>"


def taxonomy_yaml():
    return """categories:
- {id: sports, name: Sports}
- {id: games, name: Games}
- {id: hockey, name: Hockey, parents: [sports], keywords: [puck, goalie, rink, faceoff]}
- {id: golf, name: Golf, parents: [sports], keywords: [putter, fairway, birdie, caddie]}
- {id: chess, name: Chess, parents: [sports, games], keywords: [gambit, checkmate, pawn, rook]}
"""
