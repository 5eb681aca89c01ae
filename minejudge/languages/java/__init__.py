"""Java. `Driver.java` loads each solution, and speaks the protocol."""
