"""The record of when a student first saw a hint or a recommendation."""

# An entry's value is that time. Its key is one of these prefixes and then the item or the action.
KIND = "prompt"
ITEM = "item:"
ACTION = "action:"
