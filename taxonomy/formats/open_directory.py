"""The Open Directory's structure dump. A symbolic link gives its target a second parent."""

from taxonomy.formats.draft import Draft
from taxonomy.markup import XmlStream, attributes, child_text, forget, name_of, without_tags
from taxonomy.sections import Section
from taxonomy.text import one_line


def topic_section(topic: str) -> Section:
    """`Top/Arts/Art_History` as names."""
    names = tuple(filter(None, (one_line(name.replace("_", " ")) for name in topic.split("/"))))
    return names[1:] if names[:1] == ("Top",) else names


def read(text: str, draft: Draft) -> None:
    stream = XmlStream([text])
    for event, name, element in stream:
        if event == "end" and name == "topic" and "id" in attributes(element):
            section = topic_section(attributes(element)["id"])
            draft.add_section(element.sourceline, section, without_tags(child_text(element, "description")))
            for child in element:
                kind, target = name_of(child).rstrip("12"), attributes(child).get("resource", "")
                if kind in ("narrow", "letterbar"):
                    draft.add_section(child.sourceline, topic_section(target))
                elif kind == "symbolic":  # written as `Name:Top/Path`
                    linked = topic_section(
                        "Top/" + target.partition(":Top/")[2] if ":Top/" in target else target.split(":")[-1]
                    )
                    draft.add_section(child.sourceline, linked)
                    draft.links.append((section, linked))
            forget(element)
    if stream.damage:
        raise draft.error(stream.damage[0], f"not valid XML: {stream.damage[1]}")
