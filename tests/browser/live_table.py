"""A relay on loopback, someone who listens in on it, and the people at a live table."""

import threading
import time
from contextlib import ExitStack, contextmanager

from paho.mqtt.client import CallbackAPIVersion, Client
from playwright.sync_api import expect

from rip_site.serving import mosquitto
from tests.browser.gm import GM


class Relay:
    """A real Mosquitto, which can be killed and started again at the same address."""

    def __init__(self):
        self.port = mosquitto.free_port()
        self.address = f"ws://127.0.0.1:{self.port}"
        self._running = ExitStack()

    def start(self):
        self.plain_port = self._running.enter_context(mosquitto.running("127.0.0.1", self.port))

    def kill(self):
        self._running.close()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()


class Stranger:
    """Anyone else on the relay: they hear everything, and can publish anything."""

    def __init__(self, client):
        self.client, self.heard = client, []
        client.on_message = lambda _, __, m: self.heard.append((m.topic, m.payload))

    def publish(self, messages):
        """The relay keeps the last on each topic, for whoever connects later."""
        for topic, payload in messages:
            self.client.publish(topic, payload, retain=True)
        last = self.client.publish("done", qos=1)
        last.wait_for_publish(15)
        assert last.is_published()


@contextmanager
def stranger_on(relay):
    client = Client(CallbackAPIVersion.VERSION2)
    stranger, listening = Stranger(client), threading.Event()
    client.on_connect = lambda *_: client.subscribe("#")
    client.on_subscribe = lambda *_: listening.set()
    client.connect("127.0.0.1", relay.plain_port)
    client.loop_start()
    try:
        assert listening.wait(10)
        yield stranger
    finally:
        client.disconnect()
        client.loop_stop()


def go_live(gm, address):
    """From the fight. Gives the players' link, and leaves its dialog open."""
    gm.tap("Share", "Invite players")
    box = gm.page.get_by_role("textbox", name="Relay")
    box.fill(address)
    box.press("Enter")
    gm.shows("Live through")
    return players_link(gm)


def players_link(gm):
    return gm.page.get_by_role("textbox", name="Players' link").input_value()


class Player(GM):
    def __init__(self, page):
        super().__init__(page)
        self.question = page.get_by_role("region", name="Your defence")

    def is_live(self):
        expect(self.page.get_by_text("Live", exact=True).filter(visible=True)).to_be_visible()
        return self

    def pick(self, hero):
        self.is_live().tap(hero)
        expect(self.page.locator("#pane-me h1")).to_have_text(hero)
        return self.ready()

    def has_on_sheet(self, words):
        self.tap("Me").shows(words, within=self.page.get_by_role("region", name="Your hero"))
        return self.tap("Table")

    def ready(self):
        """Wait until the last tap has been heard."""
        expect(self.page.locator("body")).to_have_attribute("data-sending", "false")
        return self.is_live()

    def warns(self, text):
        expect(self.alert).to_contain_text(text)
        return self

    def says(self, text):
        """The page shows this for itself, outside the view."""
        expect(self.page.get_by_role("complementary")).to_contain_text(text, use_inner_text=True)
        return self

    def reload(self):
        self.page.reload()
        return self


def until(condition, page):
    deadline = time.monotonic() + 15
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(50)
