"""How the shipped models are made: `python -m training RECIPE --data FOLDER`."""
