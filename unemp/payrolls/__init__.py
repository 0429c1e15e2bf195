"""The nowcast of the change in nonfarm payrolls that the next jobs report will show."""
