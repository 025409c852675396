"""Time one discovery over generated pages, and see how many of the planted subjects it finds.

Usage: python -m benchmarks.discovery_scale [--negative N] [--labelled N] [--no-encoder]
"""

import argparse
import resource
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import product

import numpy as np

from categorizer.discovery import FiledPage, discover
from categorizer.discovery.communities import SAMPLE_PAGES
from categorizer.discovery.proposal import chars_read
from categorizer.document import Document, LinkContext
from categorizer.encoder import load_encoder
from taxonomy.graph import Category, Taxonomy

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
LEAVES, SUBJECTS = 50, 80  # categories that the taxonomy has, and that it lacks
SMALLEST_SUBJECT = 30
SUBJECT_WORDS, SUBJECT_SHARE = 100, 0.15  # a subject's vocabulary, and its part of a page
PAGE_WORDS, SENTENCE_WORDS = 420, 14  # about 3,000 characters
EXAMPLE_EVERY = 5
FOOTER = "We use cookies to run this site and to measure its audience. Read our privacy policy to learn more."


class Generator:
    """Words follow Zipf's law, both the common ones and each subject's own."""

    def __init__(self, chars: int) -> None:
        self._chars = chars
        self._random = np.random.default_rng(0)
        self._words = self._random.permutation(["".join(parts) for parts in product(SYLLABLES, repeat=3)]).tolist()

    def documents(self, subject: str, count: int) -> Iterator[Document]:
        """Each of the pages of the subject "none" has a vocabulary of its own."""
        vocabulary = self._vocabulary()
        for number in range(count):
            vocabulary = self._vocabulary() if subject == "none" else vocabulary
            own = self._random.random(PAGE_WORDS) < SUBJECT_SHARE
            numbers = np.where(own, vocabulary[self._ranks(SUBJECT_WORDS)], self._ranks(len(self._words)))
            words = list(map(self._words.__getitem__, numbers.tolist()))
            words[0] = f"“{words[0]}”"  # as on most real pages, and it doubles the memory of the text
            sentences = [" ".join(words[i : i + SENTENCE_WORDS]) + "." for i in range(0, PAGE_WORDS, SENTENCE_WORDS)]
            text = "\n".join([FOOTER, *(" ".join(sentences[i : i + 5]) for i in range(0, len(sentences), 5))])
            site = f"site{self._random.integers(5000)}.test"
            links = [
                LinkContext(words[i], "", " ".join(words[i : i + 28]), " ".join(words[-i - 28 : -i])) for i in (1, 50)
            ]
            url, title = f"http://{site}/{subject}/{number}", " ".join(words[1:5])
            yield Document(url, site, title, text[: self._chars], inbound=links)

    def _vocabulary(self) -> np.ndarray:
        return self._random.integers(2000, len(self._words), SUBJECT_WORDS)

    def _ranks(self, size: int) -> np.ndarray:
        return (size ** self._random.random(PAGE_WORDS)).astype(int) - 1


def generate(negative: int, labelled: int) -> tuple[Taxonomy, list[FiledPage], dict[str, int]]:
    """Half of the negative examples are on subjects, whose sizes fall evenly on a log scale, and half on none."""
    generator = Generator(chars_read(negative + labelled))  # as the command cuts the text when it reads the pages
    leaves = [Category(f"leaf{number}", f"Leaf {number}", ("top",)) for number in range(LEAVES)]
    pages = []
    for leaf in leaves:
        for number, document in enumerate(generator.documents(leaf.id, labelled // LEAVES)):
            example_of = None if number % EXAMPLE_EVERY else frozenset([leaf.id])
            pages.append(FiledPage(document, [(leaf.id, 0.9)], [(leaf.id, 0.9)], (), example_of))
    shares = np.geomspace(1, 100, SUBJECTS)
    sizes = {f"subject{n}": max(SMALLEST_SUBJECT, int(negative / 2 * s / shares.sum())) for n, s in enumerate(shares)}
    for subject, size in (*sizes.items(), ("none", negative - sum(sizes.values()))):
        documents = generator.documents(subject, size)
        pages += [FiledPage(document, [("top", 0.6)], [("top", 0.3)], ("top",)) for document in documents]
    return Taxonomy([Category("top", "Top"), *leaves]), pages, sizes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--negative", type=int, default=100_000)
    parser.add_argument("--labelled", type=int, default=30_000)
    parser.add_argument("--no-encoder", action="store_true")
    args = parser.parse_args()
    taxonomy, pages, sizes = generate(args.negative, args.labelled)
    start = time.process_time()

    def report(message: str) -> None:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        print(f"{time.process_time() - start:5.0f} s of CPU, peak {peak / 1e9:.2f} GB: {message}", flush=True)

    encoder = None if args.no_encoder else load_encoder()
    if encoder:  # discovery soon sets it aside, as the words are made up, so here is the cost that real pages add
        encoder.encode_documents([page.document for page in pages[:SAMPLE_PAGES]], report)
    proposals = discover(taxonomy, pages, encoder=encoder, report=report).proposals
    found = set()
    for proposal in proposals:
        [(subject, count)] = Counter(url.split("/")[3] for url in proposal.pages).most_common(1)
        if subject in sizes and 4 * count >= proposal.page_count + sizes[subject]:
            found.add(subject)
    report(f"{len(proposals)} proposals, which match {len(found)} of {len(sizes)} subjects at F1 >= 0.5")
    print("Sizes of the subjects missed:", *(size for subject, size in sizes.items() if subject not in found))


if __name__ == "__main__":
    main()
