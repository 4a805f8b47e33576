"""The servers that two of the tasks talk to."""

ACTIVATION_PORT = 8731
UPDATE_PORT = 8732
