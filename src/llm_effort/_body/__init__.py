"""Any JSON body: reading it, outlining it and editing it. Nothing here knows a vendor."""
