# A project of someone else's, which packaging.sh builds with Tessera as its subproject.
project('outside', 'c', default_options: ['c_std=c11'])

foreach name, static : {'shared': false, 'static': true}
  executable(name, 'example.c', dependencies: dependency('tessera', static: static))
endforeach
