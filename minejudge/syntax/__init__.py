"""Syntax trees and outlines of source code, in terms that are the same for every language."""
