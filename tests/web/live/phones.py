"""A live tab without a browser: what the page's scripts would do between Python and the phones."""

from rip_core.saves import to_link
from tests.core.views.marked import marked_campaign
from tests.web.tab import Page, Tab

RELAY = "wss://relay.example.org/mqtt"


class LiveTab(Tab):
    def __init__(self, *args, **options):
        self.views, self.seats, self.orders, self.draws = {}, {}, {}, True
        self.refused = {}
        super().__init__(*args, **options)

    def send(self, do, upload=b"", **message):
        frame = super().send(do, upload, **message)
        self.orders = orders = frame.live or {}
        self.views |= orders.get("views", {})
        self.refused |= orders.get("refused", {})
        self.seats = orders.get("seats", self.seats)
        if orders.get("more") and self.draws:
            self.tell(draw=True)
        return frame

    def tell(self, **news):
        return self.send("live", news=news)

    def go_live(self, relay=RELAY):
        self.send("go-live")
        self.submit(relay=relay)
        self.tell(link=f"link-{self.orders['seed'][:8][::-1]}")
        self.send("close")
        return self

    def join(self, name, hero=None):
        phone = Phone(self, name)
        self.tell(state="live", phones=[*self.session.live.phones, name])
        return phone.tap(hero) if hero else phone


def marked_table(model="rip", hidden=(), in_sight=()):
    """A live tab with a campaign in which every secret holds the marker word."""
    tab = LiveTab(at=f"#{to_link(marked_campaign(model, hidden, in_sight))}")
    tab.send("receive")
    return tab.go_live()


class Phone:
    def __init__(self, tab, name):
        self.tab, self.name, self.typed = tab, name, None

    @property
    def told(self):
        """Why its last tap did nothing: "" if it came too late, and None if it was not refused."""
        return self.tab.refused.get(self.name)

    @property
    def html(self):
        return self.tab.views[self.tab.seats.get(self.name, "")]

    @property
    def text(self):
        return " ".join(Page(self.html).text.split())

    def token(self, label):
        for button in self.html.split("<button")[1:]:
            page = Page(f"<button{button.partition('</button>')[0]}")
            for control in page.controls:
                if (control.get("aria-label") or page.text.strip()).startswith(str(label)):
                    return control["data-do"]
        return None

    def offer(self, token, text=None):
        text = self.typed if text is None else text
        self.tab.refused.pop(self.name, None)
        self.tab.tell(phone=self.name, tap=token, **({} if text is None else {"text": text}))
        return self

    def tap(self, *labels):
        for label in labels:
            assert self.token(label), f"{label} is not in {self.text}"
            self.offer(self.token(label))
        return self
