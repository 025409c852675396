"""What people do with a workspace. The command line, the web app and the Python API are thin shells over these."""
