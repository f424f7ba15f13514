"""The frame round every screen: messages in, the session, routes, and pages out."""
