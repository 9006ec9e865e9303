"""The explorer in headless Chromium, with all that goes wrong in its pages on record."""

from contextlib import contextmanager
from urllib.parse import urlsplit

from tests.support.browser import Page
from tests.support.commands import Cli


@contextmanager
def explorer_process(location, *options):
    """`lineagraph explore` as users start it. It gives the process, and the address that it printed."""
    with Cli(location).start("explore", "--no-browser", "--port", 0, *options) as process:
        try:
            if not (address := process.stdout.readline().strip()):
                raise RuntimeError(process.stderr.read())
            yield process, address
        finally:
            process.terminate()


class ExplorerPage(Page):
    """A request for anything but the explorer's own pages is among its `troubles`."""

    def __init__(self, browser, address):
        parts = urlsplit(address)
        self.origin = f"{parts.scheme}://{parts.netloc}"
        super().__init__(browser, address, lambda url: url.startswith((f"{self.origin}/", f"blob:{self.origin}/")))

    def go(self, path):
        self.page.goto(self.origin + path)
        return self.ready()

    def ready(self):
        self.page.wait_for_selector("body.ready")
        self.troubles += self.page.locator("section.failed, section.coming").all_inner_texts()
        return self

    @contextmanager
    def leaving(self):
        """The block leads to another page, or loads this one anew."""
        with self.page.expect_event("load"):
            yield
        self.ready()

    @property
    def path(self):
        return self.page.url.removeprefix(self.origin)

    def sentences(self):
        """What the page leads with: each sentence's basis, and its text."""
        items = self.page.locator("#known .sentences li").evaluate_all(
            "all => all.map(li => [...li.children].map(x => x.innerText))"
        )
        return [tuple(item) for item in items]

    def table(self, panel):
        """The rows in sight, by column. A rounded number has its whole value as a title, and gives that."""
        return self.page.locator(f"#{panel} table:visible").first.evaluate(
            """table => {
                const titles = [...table.tHead.rows[0].cells].map(cell => cell.textContent);
                const key = title => title.replaceAll(" ", "_");
                const folded = ({ firstChild: { textContent: title }, textContent: all }) =>
                    [key(title), all.slice(title.length)];
                const below = ({ nextSibling: next }) => (next?.matches(".folded") ? next.querySelectorAll("div") : []);
                return [...table.querySelectorAll("tbody tr:not(.folded)")].map(row => Object.fromEntries([
                    ...[...row.cells].map((cell, i) => [key(titles[i]), cell.title || cell.textContent]),
                    ...[...below(row)].map(folded),
                ]));
            }"""
        )

    def download(self, selector):
        with self.page.expect_download() as coming:
            self.page.click(selector)
        return coming.value.path().read_text(encoding="utf-8")
