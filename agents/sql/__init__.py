"""The specialist that answers from the firm's databases and spreadsheets."""
