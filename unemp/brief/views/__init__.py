"""The forms that a brief takes: page, mail, charts, JSON, CSV and workbook."""
