import sys
from pathlib import Path
from catalog.urls import normalize
from crawler.seeds.model import Reject, Seed, Seeds
from taxonomy.errors import UserError
from taxonomy.text import decode


def read_seeds(sources, stdin=None) -> Seeds:
    found, rejects = {}, []
    for source in map(str, sources):
        if source == "-":
            text = decode((stdin or sys.stdin.buffer).read())
        else:
            text = decode(Path(source).read_bytes()) if "://" not in source and Path(source).is_file() else source
        for number, line in enumerate(map(str.strip, text.split("\n")), 1):
            if line and not line.startswith("#"):
                if url := normalize(line if "://" in line else "http://" + line):
                    found.setdefault(url, Seed(url))
                else:
                    rejects.append(Reject(f"{source}:{number}", line, "not a web address"))
    if not found:
        raise UserError("no valid seed")
    return Seeds(list(found.values()), rejects)
