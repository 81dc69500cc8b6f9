"""The project file: connections, transactions and schema."""
