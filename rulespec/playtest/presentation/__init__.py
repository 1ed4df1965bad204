"""What all reports share: their headings, layout, wording and the parts of their charts."""
