"""What a browser would make of a page."""

from html.parser import HTMLParser


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    @property
    def links(self):
        return [own["href"] for tag, own in self.elements if tag == "a" and own.get("href")]

    @property
    def upload_forms(self):
        """The action and the field of each input for a file."""
        action = ""
        for tag, own in self.elements:
            if tag == "form":
                action = own.get("action", "")
            elif own.get("type") == "file" and "name" in own:
                yield action, own["name"]
