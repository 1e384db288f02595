<w:numbering xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">{{lists}}</w:numbering>
