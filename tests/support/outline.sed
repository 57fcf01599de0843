# Reduces a suite to its class and slots, since the moc of Qt 6.4 cannot read raw strings.
s/^class \w+ : public \w+ \{/namespace ls::testing { & Q_OBJECT private slots:/p
/^private slots:/,/^\};/ {
    s/^    (void \w+\(\)).*/\1;/p
    s/^\};/}; }/p
}
