"""What C++, Java, JavaScript and TypeScript share: finding a solution in a messy file."""
