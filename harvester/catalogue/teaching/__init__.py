"""What corrections of some entries show about the others of their list. No SQL, and no parser:
only an entry's text, its emphasis, and the record that was read from it.
"""

from harvester.catalogue.teaching.lesson import Lesson
from harvester.catalogue.teaching.places import field_places
from harvester.catalogue.teaching.proposals import Example

__all__ = ["Example", "Lesson", "field_places"]
