"""What our export to Label Studio adds, so that its export of the same tasks reads back whole."""

OUR_ITEM = "moodcrowd_item"
"""In a task's `data`: Label Studio renumbers tasks."""
OUR_ANNOTATOR = "moodcrowd_annotator"
"""In a result's `meta`: it credits imported annotations to whoever uploads them."""
NOTHING = "moodcrowd_nothing"
"""The name of a result that only carries that `meta`, where nothing was marked."""
