"""From a chapter's sources to what students receive."""
