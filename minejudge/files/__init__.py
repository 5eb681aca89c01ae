"""Reading users' files, such as case files and pastes, and writing files safely."""
