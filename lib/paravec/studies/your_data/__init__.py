"""What the your_data notebook reads, draws and reports."""
