"""What a workspace keeps about itself: settings, keys, checks and job runs."""
