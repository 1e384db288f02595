<a:theme xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" name="Gander"><a:themeElements>
<a:clrScheme name="Gander">
<a:dk1><a:srgbClr val="1F2328"/></a:dk1>
<a:lt1><a:srgbClr val="FFFFFF"/></a:lt1>
<a:dk2><a:srgbClr val="1F3864"/></a:dk2>
<a:lt2><a:srgbClr val="EEF2F7"/></a:lt2>
<a:accent1><a:srgbClr val="1F3864"/></a:accent1>
<a:accent2><a:srgbClr val="2A7F9E"/></a:accent2>
<a:accent3><a:srgbClr val="D9822B"/></a:accent3>
<a:accent4><a:srgbClr val="3F8F5B"/></a:accent4>
<a:accent5><a:srgbClr val="8E5BA6"/></a:accent5>
<a:accent6><a:srgbClr val="B5484D"/></a:accent6>
<a:hlink><a:srgbClr val="0B57D0"/></a:hlink>
<a:folHlink><a:srgbClr val="6B4FA1"/></a:folHlink>
</a:clrScheme>
<a:fontScheme name="Gander"><a:majorFont><a:latin typeface="Calibri"/><a:ea typeface=""/><a:cs typeface=""/></a:majorFont><a:minorFont><a:latin typeface="Calibri"/><a:ea typeface=""/><a:cs typeface=""/></a:minorFont></a:fontScheme>
<a:fmtScheme name="Gander">
<a:fillStyleLst><a:solidFill><a:schemeClr val="phClr"/></a:solidFill><a:solidFill><a:schemeClr val="phClr"/></a:solidFill><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:fillStyleLst>
<a:lnStyleLst><a:ln w="9525"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln><a:ln w="9525"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln><a:ln w="9525"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln></a:lnStyleLst>
<a:effectStyleLst><a:effectStyle><a:effectLst/></a:effectStyle><a:effectStyle><a:effectLst/></a:effectStyle><a:effectStyle><a:effectLst/></a:effectStyle></a:effectStyleLst>
<a:bgFillStyleLst><a:solidFill><a:schemeClr val="phClr"/></a:solidFill><a:solidFill><a:schemeClr val="phClr"/></a:solidFill><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:bgFillStyleLst>
</a:fmtScheme>
</a:themeElements></a:theme>
