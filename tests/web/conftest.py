from tests.practice.fixtures import address, empty_data_folder, history

__all__ = ["address", "empty_data_folder", "history"]
