"""The program in a guest's desktop session that reads UI trees and opens apps for the grader."""
