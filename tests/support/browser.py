"""A page opened in headless Chromium, with all that goes wrong in it on record."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium")
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]
_MILLISECONDS = 120_000


@contextmanager
def chromium(offline=True, width=1440, height=900):
    """Not for a whole test session: Playwright keeps an event loop running, which would break other tests' own."""
    if CHROMIUM is None:
        pytest.skip("needs `chromium` on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)
        context = browser.new_context(viewport={"width": width, "height": height}, offline=offline)
        context.new_page()  # keeps the window open, which is slow to make
        yield context
        browser.close()


class Page:
    """`troubles` lists script errors, console messages, dialogs, and requests for what is not its own."""

    def __init__(self, browser, address, is_own):
        self.answer = None  # to the next dialog, which is then no trouble
        self.troubles = []
        self.page = page = browser.new_page()
        page.set_default_timeout(_MILLISECONDS)
        page.on("pageerror", lambda error: self.troubles.append(error.stack))
        page.on("console", lambda message: self.troubles.append(message.text))
        page.on("dialog", self._meet)
        page.on("request", lambda request: is_own(request.url) or self.troubles.append(request.url))
        page.goto(address)
        page.wait_for_selector("body.ready")

    def _meet(self, dialog):
        answer, self.answer = self.answer, None
        if answer is None:
            self.troubles.append(f"dialog: {dialog.message}")
        dialog.dismiss() if answer is None else dialog.accept(answer)

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()

    def rows(self, panel):
        """The texts of a table's rows, with those of their folded columns at the end."""
        return self.page.locator(f"{panel} tbody:visible tr:not(.folded)").evaluate_all(
            """rows => rows.map(row => {
                const folded = row.nextSibling?.matches(".folded") ? row.nextSibling.querySelectorAll("div") : [];
                const texts = [...row.cells].map(cell => cell.textContent).filter(Boolean);
                const unlabeled = each => each.textContent.slice(each.firstChild.textContent.length);
                return [...texts, ...[...folded].map(unlabeled)];
            })"""
        )

    def resize(self, width):
        self.page.set_viewport_size({"width": width, "height": 900})
        self.wait_for_paint()

    def wait_for_paint(self):
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def pixels(self, panel, color):
        """How many pixels of a panel's canvas have exactly this "#rrggbb"."""
        self.wait_for_paint()
        return self.page.locator(f"#{panel} canvas").first.evaluate(
            """(canvas, [r, g, b]) => {
                const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
                copy.drawImage(canvas, 0, 0);
                const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
                let n = 0;
                for (let i = 0; i < data.length; i += 4) n += data[i] === r && data[i + 1] === g && data[i + 2] === b;
                return n;
            }""",
            list(bytes.fromhex(color[1:])),
        )

    def picture(self, panel):
        self.wait_for_paint()
        return self.page.locator(f"#{panel} canvas").first.evaluate("canvas => canvas.toDataURL()")


class ReportPage(Page):
    """A request for anything but the file itself is among its `troubles`."""

    def __init__(self, browser, file):
        super().__init__(browser, file.as_uri(), file.as_uri().__eq__)

    def search(self, text):
        """Search as a user does, and return the number of hits that the sidebar shows for each panel."""
        self.page.fill("#search input", text)
        self.page.press("#search input", "Enter")
        self.page.wait_for_selector("#search p:not(:empty)")
        hits = self.page.locator("nav .hits:not(:empty)").evaluate_all(
            "badges => badges.map(badge => [badge.parentNode.hash.slice(1), badge.textContent])"
        )
        return {panel: int(count.replace(",", "")) for panel, count in hits}
