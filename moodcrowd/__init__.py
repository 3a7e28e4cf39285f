"""The site: settings, accounts, background jobs and the `moodcrowd` command."""
