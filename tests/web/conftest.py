from tests.classroom.conftest import hand_in, sheets
from tests.practice.fixtures import address, empty_data_folder, history

__all__ = ["address", "empty_data_folder", "hand_in", "history", "sheets"]
