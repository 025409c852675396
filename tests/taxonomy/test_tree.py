from taxonomy.tree import tree_lines
from tests.support.taxonomies import sciences


def test_a_shared_subtree_is_drawn_once():
    assert tree_lines(sciences(), {"science": 1200, "enzymes": 3}) == [
        "Science  1,200",
        "├── Biology  0",
        "│   └── Biochemistry  0  (also under Chemistry)",
        "│       └── Enzymes  3",
        "└── Chemistry  0",
        "    └── Biochemistry  0  (also under Biology; subcategories shown above)",
    ]


def test_empty_categories_can_be_hidden():
    assert tree_lines(sciences(), {"biology": 2}, hide_empty=True) == ["Science  0", "└── Biology  2"]


def test_one_branch_to_a_depth():
    assert tree_lines(sciences(), under="biology", depth=1, ids=True) == [
        "Biology [biology]  (under Science; 1 subcategory not shown)"
    ]
