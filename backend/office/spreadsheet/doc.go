// Package spreadsheet reads Excel workbooks and CSV files, as text for the model and as cells for a query.
package spreadsheet
