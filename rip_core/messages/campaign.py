"""What a campaign's own commands say."""

from rip_core.messages.catalogue import Catalogue, Message

MESSAGES: Catalogue = {
    "campaign": {
        "renamed": "The campaign is now called “{name}”.",
        "fight added": "“{name}” is added to the prepared fights.",
        "fight changed": "The prepared fight “{name}” is changed.",
        "fight removed": "The prepared fight “{name}” is removed.",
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
