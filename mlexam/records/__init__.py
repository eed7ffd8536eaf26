"""The stored form of an exam and of its marks. Plain data: nothing here is evaluated."""
