"""The Agenda screen, and the items that a matter's page and the empty chat show too."""
