<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>bugarchive</ShortName>
  <Description>Search GCC's bugs by words, number, revision or ICE line</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image width="16" height="16" type="image/svg+xml">{{ site }}{{ static('favicon.svg') }}</Image>
  <Url type="text/html" method="get" template="{{ site }}{{ url('search') }}?q={searchTerms}"/>
  <Url type="application/atom+xml" method="get" template="{{ site }}{{ url('search-feed') }}?q={searchTerms}"/>
  <Url type="application/opensearchdescription+xml" rel="self" template="{{ site }}{{ url('opensearch') }}"/>
</OpenSearchDescription>
