from tests.practice.fixtures import empty_data_folder, history

__all__ = ["empty_data_folder", "history"]
