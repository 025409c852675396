from pathlib import Path

from tests.support.prose import article, taxonomy_yaml


def test_a_focused_crawl_spends_its_budget_on_the_category(cli, web, crawl):
    """The anchors say nothing, so only the pages that they stand on can show the way."""
    subjects = ("baking", "chess", "golf", "hockey")
    web.routes = {"/": article("baking", "home", [f"/{n}/" for n in range(4)])}
    for n, subject in enumerate(subjects):
        web.routes[f"/{n}/"] = article(subject, "hub", [f"/{n}/{page}" for page in range(30)])
        web.routes |= {f"/{n}/{page}": article(subject, page) for page in range(30)}
    Path("taxonomy.yaml").write_text(taxonomy_yaml())
    cli("taxonomy", "import", "taxonomy.yaml")
    crawl("a.test", "--focus", "Golf", "--max-pages", 45)
    assert {f"/2/{page}" for page in range(30)} <= set(web.paths())
