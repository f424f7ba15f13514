"""What a campaign's own commands say."""

from rip_core.messages.catalogue import Catalogue, Message

MESSAGES: Catalogue = {
    "campaign": {
        "renamed": "The campaign is now called “{name}”.",
        "fight added": "“{name}” is added to the scenes.",
        "fight changed": "The scene “{name}” is changed.",
        "fight removed": "The scene “{name}” is removed.",
        "scenes arrived": "Scenes: {name}.",
        "scenes changed": "The scenes are changed.",
        "scene moved": "The scene “{name}” is moved.",
        "scene skipped": "The scene “{name}” is skipped.",
        "scene unskipped": "The scene “{name}” is still to be played.",
        "scene started": "The scene is “{name}”.",
        "evening ended": "The evening is over.",
        "words changed": "The journal’s words on “{name}” are changed.",
        "fight started": Message("A new fight begins.", "It is “{name}”."),
        "fight left": "The party moves on.",
        "sat out": "{who} sits this fight out.",
        "stepped back in": "{who} joins the fight.",
        "retired": "{who} leaves the party.",
        "rejoined": "{who} rejoins the party.",
        "notes changed": "The journal’s notes on “{name}” are changed.",
        "name revealed": "The recap now names “{name}”.",
        "name withheld": "The recap no longer names “{name}”.",
        "stands by": "{who} will stay out of the next fight.",
        "will fight": "{who} will take part in the next fight.",
        "version swapped": "The other version of {name} is now in use.",
        "version discarded": "The other version of {name} is discarded.",
        "merged": "Another copy of the campaign is merged in.",
        "table swapped": "Play goes on from the table that was set aside.",
        "table discarded": "A table that was set aside is discarded.",
    },
}
